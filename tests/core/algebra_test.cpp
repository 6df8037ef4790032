#include "core/algebra/size_text.h"
#include "tests/runner/runner.h"

#include <array>
#include <random>

namespace algebra_test {

using namespace opscope;

namespace {

constexpr std::array names{"a", "b", "n"};

/// The first two are at least 1, as an input's symbols are, and the last may be 0.
Size symbolAt(std::uint32_t index) {
    return Size::symbol(names.at(index), index, index < 2 ? 1 : 0);
}

Size parsed(std::string_view text) {
    return parseSize(text, [](std::string_view name) {
        const auto* found = std::ranges::find(names, name);
        return found == names.end() ? Size() : symbolAt(static_cast<std::uint32_t>(found - names.begin()));
    });
}

using Point = std::array<std::int64_t, names.size()>;
constexpr std::size_t pointCount = 24;

/// An expression, with what plain arithmetic gives at each point. That is nothing after a division by zero.
struct Sample {
    Size size;
    std::array<std::optional<std::int64_t>, pointCount> values;
};

std::optional<std::int64_t> plainResult(std::uint64_t operation, std::int64_t left, std::int64_t right) {
    if ((operation == 3 || operation == 4) && right == 0)
        return std::nullopt;
    const auto floored = [&] {
        return left / right - (left % right != 0 && (left < 0) != (right < 0) ? 1 : 0);
    };
    switch (operation) {
    case 0: return left + right;
    case 1: return left - right;
    case 2: return left * right;
    case 3: return floored();
    case 4: return left - right * floored();
    case 5: return std::min(left, right);
    default: return std::max(left, right);
    }
}

class SampleMaker {
public:
    explicit SampleMaker(unsigned seed) : chance_(seed) {
        for (std::size_t place = 0; place < pointCount; ++place) {
            const std::uint64_t range = place < pointCount / 2 ? 4 : 40;
            points[place] = {1 + below(range), 1 + below(range), below(range)};
        }
    }

    Sample make(int depth) {
        Sample sample;
        if (depth == 0 || below(6) == 0) {
            const auto symbol = static_cast<std::uint32_t>(below(2 * names.size()));
            sample.size = symbol < names.size() ? symbolAt(symbol) : Size(below(12) - 3);
            for (std::size_t place = 0; place < pointCount; ++place)
                sample.values[place] = symbol < names.size() ? points[place][symbol] : *sample.size.number();
            return sample;
        }
        using Combine = Size (*)(const Size&, const Size&);
        constexpr std::array<Combine, 7> operations{
            opscope::operator+, opscope::operator-, opscope::operator*, floorDiv, modulo, minimum, maximum};
        const auto operation = static_cast<std::uint64_t>(below(operations.size()));
        const Sample left = make(depth - 1);
        const Sample right = make(static_cast<int>(below(static_cast<std::uint64_t>(std::min(depth, 3)))));
        sample.size = operations.at(operation)(left.size, right.size);
        for (std::size_t place = 0; place < pointCount; ++place) {
            if (left.values[place] && right.values[place])
                sample.values[place] = plainResult(operation, *left.values[place], *right.values[place]);
        }
        return sample;
    }

    std::array<Point, pointCount> points{};

private:
    std::int64_t below(std::uint64_t end) { return static_cast<std::int64_t>(chance_() % end); }

    std::mt19937 chance_;
};

std::optional<std::int64_t> valueAt(const Size& size, const Point& point) {
    return evaluate(size, [&](std::uint32_t symbol) { return Size(point.at(symbol)); }).number();
}

} // namespace

class AlgebraTest : public QObject {
    Q_OBJECT

private slots:

    void expressionsAreSimplified_data() {
        QTest::addColumn<QString>("simplified");
        QTest::newRow("b + a - 0") << "a + b";
        QTest::newRow("24*b*a//(4*a)") << "6*b";
        QTest::newRow("(a*a + a*b)//(a + b)") << "a";
        QTest::newRow("(a + 2 - 3)//2 + 1") << "(a + 1)//2";
        QTest::newRow("((a + 1)//2 + 1)//2") << "(a + 3)//4";
        QTest::newRow("a + (7 - a%7)%7") << "7*((a + 6)//7)";
        QTest::newRow("(4*a + 1)%4") << "1";
        QTest::newRow("a%4") << "a%4";
        QTest::newRow("32 - a") << "32 - a";
        QTest::newRow("max(min(32, a), a)") << "a";
        QTest::newRow("min(a*b, b)") << "b";
        QTest::newRow("min(a*n, a)") << "min(a, a*n)";
        QTest::newRow("max(a//2, (a + 1)//2, 0)") << "(a + 1)//2";
        QTest::newRow("a//0") << "?";
        QTest::newRow("a / 2") << "?";
        QTest::newRow("(a + c") << "?";
    }

    void expressionsAreSimplified() {
        QFETCH(const QString, simplified);
        QCOMPARE(QString::fromStdString(textOf(parsed(QTest::currentDataTag()))), simplified);
    }

    void theAlgebraAgreesWithPlainEvaluation() {
        SampleMaker maker(20261229);
        int compared = 0;
        for (int trial = 0; trial < 6000; ++trial) {
            const Sample sample = maker.make(1 + trial % 4);
            const std::string text = textOf(sample.size);
            const Size reread = parsed(text);
            for (std::size_t place = 0; place < pointCount; ++place) {
                if (!sample.values[place])
                    continue;
                QVERIFY2(valueAt(sample.size, maker.points[place]) == sample.values[place], text.c_str());
                QVERIFY2(valueAt(reread, maker.points[place]) == sample.values[place], text.c_str());
                ++compared;
            }
        }
        QVERIFY(compared > 100'000);
    }

    void whatIsProvedHolds() {
        SampleMaker maker(7);
        int proved = 0;
        for (int trial = 0; trial < 6000; ++trial) {
            const Sample left = maker.make(3);
            const Sample right = maker.make(2);
            if (!isAtLeast(left.size, right.size))
                continue;
            proved += left.size.isExpression() && right.size.isExpression() ? 1 : 0;
            for (std::size_t place = 0; place < pointCount; ++place)
                QVERIFY2(!left.values[place] || !right.values[place] ||
                             *left.values[place] >= *right.values[place],
                         (textOf(left.size) + " >= " + textOf(right.size)).c_str());
        }
        QVERIFY(proved > 200);
    }

    void whatOverflowsOrSwellsIsUnknown() {
        constexpr std::int64_t largest = std::numeric_limits<std::int64_t>::max();
        QVERIFY(!(Size(largest) + 1).known());
        QVERIFY(!(symbolAt(0) * largest * 2).known());
        QVERIFY(!floorDiv(-largest - 1, -1).known());
        Size swelling = parsed("a + b + n + 1");
        int squarings = 0;
        for (; swelling.known(); ++squarings)
            swelling = swelling * swelling;
        QVERIFY(squarings < 10);
    }
};

OPSCOPE_TEST(AlgebraTest, QCoreApplication)

} // namespace algebra_test

#include "algebra_test.moc"
