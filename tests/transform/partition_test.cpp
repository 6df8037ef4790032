#include "core/transform/partition.h"
#include "tests/runner/runner.h"
#include "tests/support/made_models.h"

#include <rapidcheck.h>

namespace partition_test {

using namespace opscope;
using namespace opscope::testing;
namespace {

const std::string header = "[partition]\nbackends=cpu,npu\ndefault=cpu\n";

Result<Partition> split(const ModelPtr& model, const std::string& text) {
    return decodePartFile(text)
        .and_then([&](const PartFile& file) { return assignBackends(*model, file); })
        .and_then([&](const Assignment& assignment) { return partition(model, assignment); });
}

/// "cpu:0,1 npu:2"
QString layoutOf(const Partition& result) {
    QStringList parts;
    for (const Part& part : result.parts)
        parts << QString::fromStdString(part.backend) + ':' +
                     idsOf(*result.source, part.nodes).replace(' ', ',');
    return parts.join(' ');
}

/// Whether the first part reaches the second by way of a third, for each two parts.
std::vector<std::vector<bool>> detoursOf(const Partition& result) {
    const std::size_t count = result.parts.size();
    std::vector reaches(count, std::vector<bool>(count));
    std::vector detours = reaches;
    for (const Crossing& crossing : result.crossings) {
        for (const std::uint32_t to : crossing.to)
            reaches[crossing.from][to] = true;
    }
    for (std::size_t middle = 0; middle < count; ++middle) {
        for (std::size_t from = 0; from < count; ++from) {
            for (std::size_t to = 0; to < count; ++to) {
                if (reaches[from][middle] && reaches[middle][to])
                    reaches[from][to] = detours[from][to] = true;
            }
        }
    }
    return detours;
}

} // namespace

class PartitionTest : public QObject {
    Q_OBJECT

private slots:
    void filesAsPeopleTypeThem() {
        const PartFile clean =
            must(decodePartFile(header + "comply=opname\n[OPNAME]\na=b c=npu\n[QUERY]\nnpu=find Add\n"));
        QCOMPARE(clean.rules.size(), 2U);
        const std::string typed =
            "\xef\xbb\xbf; mine\r\n\r\n [ Partition ] # main\r\nBACKENDS = cpu , npu,\r\n"
            "\tDefault= cpu ; usual\r\nComply =OpName\r\n[opname]\r\n a=b c = npu # fast=1\r\n"
            "[Query]\r\nnpu = find Add";
        QCOMPARE(must(decodePartFile(typed)), clean);
        QCOMPARE(clean.rules.front().subject, "a=b c");
        QCOMPARE(must(decodePartFile(encodePartFile(clean))), clean);
    }

    void namesAsOtherToolsWriteThem() {
        const PartFile escaped = must(decodePartFile(header + "[OPNAME]\na\\;b\u00a0=\u00a0npu ; fast\n"));
        QCOMPARE(escaped.rules.at(0).subject, "a;b");
        QCOMPARE(escaped.rules.at(0).backend, "npu");
        QCOMPARE(must(decodePartFile(encodePartFile(escaped))), escaped);

        const ModelPtr model = modelOf("a=Relu(x) y=Tanh(a)").load();
        const auto warningsOf = [&](const std::string& rules) {
            return must(assignBackends(*model, must(decodePartFile(header + "[OPCODE]\n" + rules)))).warnings;
        };
        QVERIFY(warningsOf("Relu=npu\nTanh=npu\nElu=npu\nSelu=npu\n").empty());
        QVERIFY(anyMentions(warningsOf("Rellu=npu\n"), "the nearest is Relu"));
    }

    void faultsNameTheirCause() {
        const ModelPtr model = modelOf("y=Relu(x)").load();
        const std::vector<std::pair<std::string, std::string>> cases{
            {"backends=cpu", "line 1"},
            {header + "[OPCODES]", "line 4: unknown section"},
            {header + "comply=both", "opcode or opname"},
            {header + "[OPCODE]\nRelu", "line 5: expected"},
            {header + "[OPCODE]\nRelu=gpu", "line 5: the backend 'gpu'"},
            {header + "[QUERY]\nnpu=find (", "line 5: in the query"},
            {header + "default=gpu", "default backend 'gpu'"},
            {"[partition]\nbackends=cpu", "no default"},
            {"", "no backends"},
            {header + "backends=cpu,../../up", "cannot name a backend"},
            {header + "backends=cpu,a\\b", "cannot name a backend"},
            {std::string("[\0p\0", 4), "UTF-16"}};
        for (const auto& [text, cause] : cases)
            QVERIFY2(mentions(faultOf(split(model, text)), cause),
                     (text + ": " + faultOf(split(model, text))).c_str());
        QVERIFY(!partition(model, {.backends = {"/tmp/x"}, .backendOf = {0}}));
        const PartFile misspelt = must(decodePartFile(header + "[OPCODE]\nRelo=npu\n[OPNAME]\nn=npu"));
        const Assignment assignment = must(assignBackends(*model, misspelt));
        QVERIFY(anyMentions(assignment.warnings, "nearest is Relu") &&
                anyMentions(assignment.warnings, "not read"));
    }

    void rulesTakePrecedenceInOrder() {
        ModelWriter writer = modelOf("a=Relu(x) b=Neg(a) y=Abs(b)");
        writer.proto().mutable_graph()->mutable_node(2)->set_name("Last");
        const ModelPtr model = writer.load();
        QCOMPARE(layoutOf(must(split(model, header + "[OPCODE]\nNEG=NPU"))), "cpu:0 npu:1 cpu:2");
        QCOMPARE(layoutOf(must(split(model, header + "[OPCODE]\nrelu=cpu\n_=npu"))), "cpu:0 npu:1,2");
        QCOMPARE(
            layoutOf(must(split(model, header + "comply=opname\n[OPNAME]\nLast=npu\n[OPCODE]\nRelu=npu"))),
            "cpu:0,1 npu:2");
        QCOMPARE(layoutOf(must(split(model, header + "[OPNAME]\nlast=npu"))), "cpu:0,1,2");
        QCOMPARE(layoutOf(must(split(model, header + "[QUERY]\nnpu=find Neg(Relu)\n[OPCODE]\nRelu=cpu"))),
                 "npu:0,1 cpu:2");
        for (const NodeId id : {NodeId(0), NodeId(2)}) {
            const Partition chosen =
                must(split(model, header + "[QUERY]\nnpu=" + queryForNodes(*model, {&id, 1})));
            QCOMPARE(layoutOf(chosen), id.index == 0 ? "npu:0 cpu:1,2" : "cpu:0,1 npu:2");
        }
        PartFile overridden = must(decodePartFile(header + "[OPCODE]\n_=cpu"));
        overridden.setDefault("npu");
        QCOMPARE(must(assignBackends(*model, overridden)).backendOf, std::vector<std::uint32_t>(3, 1));
    }

    void partsHaveNoCycleAndCannotBeMerged() {
        seedProperties(300);
        QVERIFY(rc::check([] {
            const int count = *rc::gen::inRange(1, 30);
            Assignment assignment{.backends = {"a", "b", "c", "d", "e"}};
            assignment.backends.resize(*rc::gen::resize(100, rc::gen::inRange<std::size_t>(2, 6)));
            const auto below = [](auto end) {
                return *rc::gen::resize(100, rc::gen::inRange<decltype(end)>(0, end));
            };
            const auto earlier = [&](int node) {
                return node == 0 || below(3) == 0 ? "x" : "v" + QString::number(below(node));
            };
            QStringList nodes;
            for (int node = 0; node < count; ++node) {
                nodes.insert(below(node + 1),
                             QString("v%1=Add(%2,%3)").arg(node).arg(earlier(node), earlier(node)));
                assignment.backendOf.push_back(static_cast<std::uint32_t>(below(assignment.backends.size())));
            }
            const Partition result = must(partition(modelOf(nodes.join(' '), {"v0"}).load(), assignment));

            std::set<std::string> available{"x"};
            std::size_t placed = 0;
            const auto detours = detoursOf(result);
            for (std::size_t place = 0; place < result.parts.size(); ++place) {
                const Part& part = result.parts[place];
                for (const Port& input : part.inputs)
                    RC_ASSERT(available.contains(input.name));
                for (const Port& output : part.outputs)
                    available.insert(output.name);
                for (const NodeId id : part.nodes)
                    RC_ASSERT(assignment.backends[assignment.backendOf[id.index]] == part.backend);
                for (std::size_t before = 0; before < place; ++before)
                    RC_ASSERT(result.parts[before].backend != part.backend || detours[before][place]);
                placed += part.nodes.size();
            }
            RC_ASSERT(std::cmp_equal(placed, count) && available.contains("v0"));
        }));
    }

    void constantsAreCopiedAndBodiesStay() {
        ModelWriter writer = modelOf("k=Constant() a=Sum(x,k,w) y=Max(a,k,w)");
        onnx::AttributeProto& value = *writer.proto().mutable_graph()->mutable_node(0)->add_attribute();
        value.set_name("value_float");
        value.set_type(onnx::AttributeProto::FLOAT);
        const Partition result =
            must(split(writer.weight("w", {1}, {2}).load(), header + "[OPCODE]\nMax=npu\nConstant=npu"));
        QCOMPARE(layoutOf(result), "cpu:0,1 npu:0,2");
        QCOMPARE(result.crossings.size(), 1U);
        for (const Part& part : result.parts)
            QCOMPARE(part.blueprint.boundary->weights.size(), 1U);

        const Partition branching =
            must(split(mustLoad(modelPath("awkward/if_outer_scope")), header + "[OPCODE]\nIf=npu"));
        QCOMPARE(branching.crossings.at(0).tensor.name, "act");
        const Saved saved = must(savePartition(branching, scratchFile("branching")));
        QCOMPARE(mustLoad(saved.files.at(1))->graphs.size(), 3U);
    }

    void earlierPartsGoAndNothingElse() {
        ModelWriter writer = modelOf("a=Relu(x) b=Neg(a) y=Add(b,w)");
        writer.weight("w", {1000, 4}, std::vector(4000, 1.0F)).save(scratchFile("again.onnx"));
        const ModelPtr model = mustLoad(scratchFile("again.onnx"));
        const fs::path folder = scratchFile("again");
        must(savePartition(must(split(model, header + "[OPCODE]\nNeg=npu")), folder,
                           {.weights = WeightPlace::External}));
        QVERIFY(fs::exists(folder / "again.00003_cpu.onnx.data"));
        for (const char* mine : {"again.00009_cpu.onnx", "again.00002_npu.onnx.data", "notes.txt"})
            writeFile(folder / mine, "mine");
        must(savePartition(must(split(model, header)), folder));
        QCOMPARE(listingOf(folder),
                 QStringList({"again.00001_cpu.onnx", "again.00002_npu.onnx.data", "again.00009_cpu.onnx",
                              "again.conn.ini", "again.conn.json", "notes.txt"}));

        writeFile(folder / "again.conn.json",
                  R"({"parts": [{"file": "../again.onnx"}, {"file": "notes.txt"}]})");
        must(savePartition(must(split(model, header)), folder));
        QVERIFY(fs::exists(scratchFile("again.onnx")) && fs::exists(folder / "notes.txt"));
    }

    void writesAllFilesOrNone() {
        modelOf("a=Relu(x) y=Neg(a)").save(scratchFile("net.v2.onnx"));
        const Partition result =
            must(split(mustLoad(scratchFile("net.v2.onnx")), header + "[OPCODE]\nNeg=npu"));
        const fs::path folder = scratchFile("parts/new");
        const std::stop_source stop;
        stop.request_stop();
        QVERIFY(!savePartition(result, folder, {}, {stop.get_token(), {}}));
        QVERIFY(!fs::exists(scratchFile("parts")));

        writeFile(folder / "net.v2.00001_cpu.onnx", "earlier");
        fs::create_directory(folder / "net.v2.conn.json");
        QVERIFY(mentions(faultOf(savePartition(result, folder)), "directory"));
        QCOMPARE(listingOf(folder), QStringList({"net.v2.00001_cpu.onnx", "net.v2.conn.json"}));
        QCOMPARE(readFile(folder / "net.v2.00001_cpu.onnx"), "earlier");

        fs::rename(folder / "net.v2.conn.json", folder / "net.v2.00003_cpu.onnx");
        QVERIFY(anyMentions(must(savePartition(result, folder)).warnings, "00003_cpu"));
        QCOMPARE(listingOf(folder).size(), 5);
        QCOMPARE(readFile(folder / "net.v2.conn.ini"),
                 "[source]\nfile=net.v2.onnx\ni1=x\no1=y\n\n"
                 "[models]\nm1=net.v2.00001_cpu.onnx\nm2=net.v2.00002_npu.onnx\n\n"
                 "[net.v2.00001_cpu.onnx]\nfile=net.v2.00001_cpu.onnx\ni1=x\no1=a\n\n"
                 "[net.v2.00002_npu.onnx]\nfile=net.v2.00002_npu.onnx\ni1=a\no1=y\n");
    }
};

OPSCOPE_TEST(PartitionTest, QCoreApplication)

} // namespace partition_test

#include "partition_test.moc"
