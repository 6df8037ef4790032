#pragma once

#include "core/io/save_model.h"
#include "tests/support/files.h"
#include "tests/support/model_writer.h"
#include "tests/support/queries.h"

#include <QStringList>
#include <onnx/onnx_pb.h>

namespace opscope::testing {

inline onnx::ModelProto readProto(const std::filesystem::path& path) {
    onnx::ModelProto proto;
    if (!proto.ParseFromString(readFile(path)))
        throw std::runtime_error("cannot parse " + path.string());
    return proto;
}

/// The main graph as "a=Relu(x) y=Add(a,w)".
inline QString wiringOf(const Model& model) {
    const auto names = [&](std::span<const ValueId> values) {
        QStringList list;
        for (const ValueId value : values)
            list << (value ? QString::fromStdString(model[value].name) : "");
        return list.join(',');
    };
    QStringList nodes;
    for (const NodeId id : model.mainGraph().nodes)
        nodes << names(model[id].outputs) + '=' + model[id].type().c_str() + '(' + names(model[id].inputs) +
                     ')';
    return nodes.join(' ');
}

/// The reverse of wiringOf, with the float32[4] input x and the given outputs.
inline ModelWriter modelOf(const QString& wiring, const ModelWriter::Names& outputs = {"y"}, int opset = 17) {
    const auto names = [](const QString& text) {
        ModelWriter::Names list;
        for (const QString& name : text.isEmpty() ? QStringList() : text.split(','))
            list.push_back(name.toStdString());
        return list;
    };
    ModelWriter model(opset);
    model.input("x");
    for (const QString& node : wiring.split(' '))
        model.node(node.section('=', 1).section('(', 0, 0).toStdString(),
                   names(node.section('(', 1).chopped(1)), names(node.section('=', 0, 0)));
    for (const std::string& output : outputs) {
        model.output(output);
        auto& type = *model.proto().mutable_graph()->mutable_output()->rbegin()->mutable_type();
        type.mutable_tensor_type()->set_elem_type(onnx::TensorProto::FLOAT);
    }
    return model;
}

inline bool anyMentions(const std::vector<std::string>& sentences, std::string_view part) {
    return std::ranges::any_of(sentences,
                               [&](const std::string& sentence) { return mentions(sentence, part); });
}

/// The names in a folder, hidden ones too.
inline QStringList listingOf(const std::filesystem::path& folder) {
    QStringList names;
    for (const auto& entry : std::filesystem::directory_iterator(folder))
        names << QString::fromStdString(entry.path().filename().string());
    names.sort();
    return names;
}

} // namespace opscope::testing
