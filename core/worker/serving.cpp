#include "core/worker/serving.h"

#include "core/platform/child_process.h"
#include "core/platform/host.h"

#include <fmt/format.h>

namespace opscope {
namespace {

using Verdict = ReplyHeader::Verdict;

bool sendReply(const host::ParentConnection& parent, Verdict verdict, std::string_view bytes) {
    return parent.write(headerBytes(ReplyHeader{bytes.size(), verdict})) && parent.write(bytes);
}

/// False if there will be no further request.
bool serveNext(const host::ParentConnection& parent, const WorkerFunction& function) {
    RequestHeader header;
    if (!parent.read(reinterpret_cast<char*>(&header), sizeof header))
        return false;
    try {
        std::string request(header.size, '\0');
        if (!parent.read(request.data(), request.size()))
            return false;
        const host::GrowthLimit limit(header.memory);
        const Result<std::string> answer = function(static_cast<std::uint32_t>(header.task), request);
        return answer ? sendReply(parent, Verdict::Answer, *answer)
                      : sendReply(parent, Verdict::Invalid, answer.error().message);
    } catch (const std::bad_alloc&) {
        sendReply(parent, Verdict::OutOfMemory, {});
        return false;
    } catch (const std::exception& error) {
        return sendReply(parent, Verdict::Invalid, error.what());
    }
}

} // namespace

int serveRequests(const WorkerProgram& program, const WorkerFunction& function,
                  const std::function<void()>& warmUp) {
    if (host::readsFromTerminal()) {
        fmt::print(stderr, "{}\nThis is a worker, which Opscope starts when it needs one.\n",
                   greetingOf(program));
        return 2;
    }
    const host::ParentConnection parent;
    if (!parent.write(greetingOf(program) + '\n'))
        return 1;
    if (warmUp)
        warmUp();
    while (serveNext(parent, function)) {
        // An idle worker must not sit on what a large model took, and a busy one would only take it again.
        if (!parent.awaitInput(std::chrono::milliseconds(100)))
            host::returnFreeMemory();
    }
    return 0;
}

} // namespace opscope
