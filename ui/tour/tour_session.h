#pragma once

#include "core/learn/tour.h"
#include "ui/document/document.h"

namespace opscope {

/// The tour that is being made of one tab's model.
class TourSession : public QObject {
    Q_OBJECT

public:
    explicit TourSession(Document& document);

    const Tour& tour() const { return tour_; }
    /// Empty until it has been saved.
    const std::filesystem::path& folder() const { return folder_; }
    bool isModified() const { return !tour_.steps.empty() && tour_ != stored_; }
    void edit(const std::function<void(Tour&)>& change);
    /// One that has been read from that folder.
    void adopt(Tour tour, std::filesystem::path folder);

    /// With what the tab shows, as a new step at that place or in place of that step's view.
    void addStep(std::size_t place);
    void retakeStep(std::size_t place);
    void showStep(std::size_t place);

    /// Into its folder, or a new one among the user's lessons. `whenSaved` runs only on success.
    void save(const std::function<void()>& whenSaved = {});
    void saveTo(const std::filesystem::path& folder, const std::function<void()>& whenSaved = {});
    void exportSlides(const QString& path);

signals:
    void changed();
    void stepAdded(std::size_t place);

private:
    void takeView(const std::function<void(SavedView)>& use);

    Document& document_;
    Tour tour_;
    Tour stored_;
    std::filesystem::path folder_;
    JobRunner taking_;
    JobRunner saving_;
};

} // namespace opscope
