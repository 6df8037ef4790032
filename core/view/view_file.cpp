#include "core/view/view_file.h"

#include "core/base/text.h"
#include "core/base/text_file.h"
#include "core/io/staged_files.h"
#include "core/view/view_fields.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include <cmath>

namespace opscope {
namespace {

namespace fs = std::filesystem;

constexpr const char* versionKey = "opscope_view";

template <typename T, template <typename...> typename Template>
constexpr bool isA = false;
template <typename... Arguments, template <typename...> typename Template>
constexpr bool isA<Template<Arguments...>, Template> = true;

/// Of a number, or of the length of a text or a list.
struct Bounds {
    double least = 0;
    double most = std::numeric_limits<std::uint32_t>::max();
};

/// Leaves out what is as in a new struct, so that a file is short.
class FieldWriter {
public:
    using Json = nlohmann::ordered_json;

    template <typename T>
    static Json write(T& value) {
        if constexpr (std::is_enum_v<T>) {
            return view_fields::namesOf(value).at(static_cast<std::size_t>(value));
        } else if constexpr (std::is_arithmetic_v<T> || isA<T, std::map> || std::is_same_v<T, std::string>) {
            return value;
        } else if constexpr (std::is_same_v<T, fs::path>) {
            return value.generic_string();
        } else if constexpr (std::is_same_v<T, Sheet>) {
            return value.name;
        } else if constexpr (isA<T, std::optional>) {
            return value ? write(*value) : Json();
        } else if constexpr (isA<T, std::vector>) {
            Json items = Json::array();
            for (auto& item : value)
                items.push_back(write(item));
            return items;
        } else {
            static const Json usual = fieldsOf(T());
            Json fields = fieldsOf(value);
            for (const auto& [key, field] : usual.items()) {
                if (fields[key] == field)
                    fields.erase(key);
            }
            return fields;
        }
    }

    void operator()(const char* key, auto& value, auto... /*bounds*/) { fields_[key] = write(value); }

private:
    template <typename T>
    static Json fieldsOf(T&& value) { // NOLINT(cppcoreguidelines-missing-std-forward): it is only read
        FieldWriter writer;
        view_fields::list(writer, value);
        return std::move(writer.fields_);
    }

    Json fields_ = Json::object();
};

/// A key that is absent keeps its usual value, and one that is unknown is passed over.
class FieldReader {
public:
    // The ordered kind takes quadratic time to parse an object.
    using Json = nlohmann::json;

    FieldReader(const Json& object, std::string place, std::string& fault)
        : object_(object), place_(std::move(place)), fault_(fault) {}

    void operator()(const char* key, auto& value, auto... bounds) {
        if (const auto found = object_.find(key); found != object_.end() && fault_.empty())
            read(*found, value, place_.empty() ? key : place_ + '.' + key,
                 Bounds{static_cast<double>(bounds)...});
    }

private:
    bool expect(bool holds, const std::string& place, std::string_view what) {
        if (!holds && fault_.empty())
            fault_ = fmt::format("{} must be {}", printable(place), what);
        return holds;
    }

    template <typename T>
    void readNumber(const Json& json, T& value, const std::string& place, Bounds bounds) {
        const double most =
            std::min(bounds.most, std::nextafter(static_cast<double>(std::numeric_limits<T>::max()), 0.0));
        const bool isOfKind = std::is_integral_v<T> ? json.is_number_integer() : json.is_number();
        if (isOfKind && json.get<double>() >= bounds.least && json.get<double>() <= most)
            value = json.get<T>();
        else
            expect(false, place,
                   fmt::format("a {}number from {} to {:.0f}", std::is_integral_v<T> ? "whole " : "",
                               bounds.least, most));
    }

    template <typename T>
    void readText(const std::string& text, T& value, const std::string& place, Bounds bounds) {
        if constexpr (std::is_enum_v<T>) {
            const auto names = view_fields::namesOf(value);
            if (const auto* name = std::ranges::find(names, text); name != names.end())
                value = static_cast<T>(name - names.begin());
            else
                expect(false, place, fmt::format("one of {}", fmt::join(names, ", ")));
        } else if constexpr (std::is_same_v<T, Sheet>) {
            if (const Result<Sheet> sheet = sheetCalled(text);
                expect(sheet.has_value(), place, "a page, such as slide or 160x90"))
                value = *sheet;
        } else if (static_cast<double>(text.size()) <= bounds.most) {
            value = text;
        } else {
            expect(false, place, fmt::format("at most {} bytes long", bounds.most));
        }
    }

    template <typename T>
    void read(const Json& json, T& value, const std::string& place, Bounds bounds) {
        if constexpr (std::is_same_v<T, bool>) {
            value = expect(json.is_boolean(), place, "true or false") && json.get<bool>();
        } else if constexpr (std::is_arithmetic_v<T>) {
            readNumber(json, value, place, bounds);
        } else if constexpr (std::is_enum_v<T> || std::is_same_v<T, Sheet> ||
                             std::is_constructible_v<fs::path, T>) {
            if (expect(json.is_string(), place, "a text"))
                readText(json.get<std::string>(), value, place, bounds);
        } else if constexpr (isA<T, std::optional>) {
            if (!json.is_null())
                read(json, value.emplace(typename T::value_type{}), place, bounds);
        } else if constexpr (isA<T, std::vector>) {
            readList(json, value, place, bounds);
        } else if (expect(json.is_object(), place, "an object")) {
            readObject(json, value, place, bounds);
        }
    }

    template <typename T>
    void readList(const Json& json, std::vector<T>& list, const std::string& place, Bounds bounds) {
        if (!expect(json.is_array(), place, "a list") ||
            !expect(static_cast<double>(json.size()) <= bounds.most, place,
                    fmt::format("a list of at most {}", bounds.most)))
            return;
        for (std::size_t index = 0; index < json.size() && fault_.empty(); ++index)
            read(json[index], list.emplace_back(), fmt::format("{}[{}]", place, index), {});
    }

    template <typename T>
    void readObject(const Json& json, T& value, const std::string& place, Bounds bounds) {
        if constexpr (isA<T, std::map>) {
            for (const auto& [key, item] : json.items())
                read(item, value[key], fmt::format("{}.{}", place, key), bounds);
        } else {
            FieldReader inner(json, place, fault_);
            view_fields::list(inner, value);
        }
    }

    const Json& object_;
    std::string place_;
    std::string& fault_;
};

fs::path resolved(const fs::path& folder) {
    std::error_code absent;
    return fs::weakly_canonical(fs::absolute(folder.empty() ? "." : folder, absent), absent);
}

/// With only the root in common, two files are not likely to move together.
fs::path pathFrom(const fs::path& folder, const fs::path& file) {
    // The name itself may be a link, such as latest.onnx, that will lead elsewhere.
    const fs::path target = resolved(file.parent_path()) / file.filename();
    const fs::path start = resolved(folder);
    const bool areNear = start.has_relative_path() && target.has_relative_path() &&
                         *start.relative_path().begin() == *target.relative_path().begin();
    return areNear ? target.lexically_relative(start) : target;
}

Result<FieldReader::Json> parseView(const std::string& text) {
    try {
        return FieldReader::Json::parse(text);
    } catch (const FieldReader::Json::exception& error) {
        const std::string_view message = error.what();
        return failure("the view is damaged: " + printable(message.substr(message.find("] ") + 2, 300)));
    }
}

Result<SavedView> viewIn(const FieldReader::Json& json, const fs::path& folder) {
    if (!json.is_object() || !json.contains(versionKey) || !json[versionKey].is_number_unsigned() ||
        json[versionKey] == 0)
        return failure(fmt::format("this is no view: it has no format version under \"{}\"", versionKey));
    if (json[versionKey] > viewFormatVersion)
        return failure(fmt::format("the view has format version {}, and this Opscope reads up to {}; a later "
                                   "Opscope has saved it",
                                   json[versionKey].dump(), viewFormatVersion));
    SavedView view;
    std::string fault;
    FieldReader reader(json, {}, fault);
    view_fields::list(reader, view);
    if (fault.empty() && (!view.model.has_filename() || view.model.string().find('\0') != std::string::npos))
        fault = "it names no model";
    if (!fault.empty())
        return failure("the view is damaged: " + fault);
    view.model = (resolved(folder) / view.model).lexically_normal();
    return view;
}

} // namespace

Result<SavedView> decodeView(std::string_view bytes, const fs::path& folder) {
    return cleanText(bytes, "a view").and_then(parseView).and_then([&](const FieldReader::Json& json) {
        return viewIn(json, folder);
    });
}

Result<std::string> encodeView(SavedView view, const fs::path& folder) {
    view.model = pathFrom(folder, view.model);
    FieldWriter::Json json{{versionKey, viewFormatVersion}};
    json.update(FieldWriter::write(view));
    std::string text = json.dump(1, '\t', false, FieldWriter::Json::error_handler_t::replace) + '\n';
    if (text.size() > limits::viewBytes)
        return failure(fmt::format("the view would be larger than {} MB; select, hide or fold fewer nodes",
                                   limits::viewBytes >> 20U));
    return text;
}

Result<SavedView> readView(const fs::path& path) {
    const fs::path folder = fileBehind(path).parent_path();
    return readTextFile(path, limits::viewBytes, "a view")
        .and_then([&](const std::string& text) { return decodeView(text, folder); })
        .map([&](SavedView view) {
            std::error_code absent;
            if (const fs::path beside = resolved(folder) / view.model.filename();
                !fs::exists(view.model, absent) && fs::exists(beside, absent))
                view.model = beside;
            return view;
        })
        .map_error([&](Error error) {
            error.message = printable(path.string()) + ": " + error.message;
            return error;
        });
}

Result<void> saveView(const SavedView& view, const fs::path& path) {
    return encodeView(view, fileBehind(path).parent_path()).and_then([&](const std::string& text) {
        return saveFile(path, text);
    });
}

bool isViewFile(const fs::path& path) {
    return equalIgnoringCase(path.extension().string(), ".opv");
}

} // namespace opscope
