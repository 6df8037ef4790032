#include "core/operations/write_search.h"
#include "ui/shell/shell.h"

namespace opscope {
namespace {

/// Writes one document's searches from its selection.
class FeedJobs : public JobRunner {};

SearchStarts startsOf(const GraphSelection& selection) {
    SearchStarts starts;
    for (const Item& item : selection.selectedItems()) {
        if (const auto* node = std::get_if<NodeId>(&item))
            starts.nodes.push_back(*node);
        else if (const auto* value = std::get_if<ValueId>(&item))
            starts.values.push_back(*value);
        else if (const auto* group = std::get_if<GroupId>(&item))
            starts.groups.push_back(selection.graph().outlineOf(*group).nodesIn(*group));
    }
    return starts;
}

bool hasSelectedItem(const Document& document) {
    return document.selection.currentItem() != Item();
}

void searchFromSelection(Document& document, Direction direction) {
    document.part<FeedJobs>().start([&document, direction, revision = document.revisions.current(),
                                     starts = startsOf(document.selection)](const Job& job) {
        job.post([&document, text = writeSearch(*revision->model, starts, direction, job.control)] {
            if (text)
                document.query.edit(toQt(*text));
            else
                emit document.notices.failed(asSentence(text.error().message));
        });
    });
}

} // namespace

void installFeeds(Shell& shell) {
    shell.forEachDocument([](Document& document) {
        auto& jobs = document.add(new FeedJobs);
        document.activities.watch(jobs, "Writing the query");
        QObject::connect(&document.revisions, &Revisions::aboutToChange, &jobs, &JobRunner::cancel);
    });
    const auto asking = [&shell](Direction direction) {
        return [&shell, direction](Document& document) {
            searchFromSelection(document, direction);
            shell.docks().bringUp("resultsDock");
        };
    };
    Commands& commands = shell.commands();
    const Section section = commands.section("&Pattern", 1);
    commands.add(section, {"what-feeds", "What &Feeds This?", "Ctrl+[",
                           "Light all that the selection depends on, up to the model's inputs",
                           hasSelectedItem, asking(Direction::Up)});
    commands.add(section, {"what-is-fed", "What &Does This Feed?", "Ctrl+]",
                           "Light all that depends on the selection, down to the model's outputs",
                           hasSelectedItem, asking(Direction::Down)});
    commands.addToContext(Context::Selection, 0, {"what-feeds", "what-is-fed"});
}

} // namespace opscope
