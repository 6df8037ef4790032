// Prints each path that leads from one Conv to the next through operators that do no heavy computing.

#include "core/io/load_model.h"
#include "core/match/matching.h"

#include <iostream>

using namespace opscope;

int main(int argc, char** argv) {
    const Result<ModelPtr> loaded = argc == 2 ? loadModel(argv[1]) : failure("usage: conv-paths MODEL");
    if (!loaded) {
        std::cerr << loaded.error().message << '\n';
        return 2;
    }
    const Model& model = **loaded;

    const auto isConv = [](const Node& node) { return node.type() == "Conv"; };
    const auto isPassive = [](const Node& /*from*/, const Node& to) { return !to.op->isComputing; };
    const Result<PathList> found = path_matching(model, isConv, isPassive, isConv, Direction::Down);
    if (!found) {
        std::cerr << found.error().message << '\n';
        return 2;
    }
    for (const Path& path : found->paths) {
        for (const NodeId node : path)
            std::cout << model[node].name << (node == path.back() ? "\n" : " > ");
    }
    return 0;
}
