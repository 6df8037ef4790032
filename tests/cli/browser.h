#pragma once

#include "tests/support/files.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QPoint>
#include <QProcess>
#include <QUrl>

#include <unistd.h>

namespace opscope::testing {

/// A headless Chromium with one tab and no network, driven over a pipe. What fails throws.
class Browser {
public:
    explicit Browser(const QString& program) {
        QStringList arguments{"-c",
                              R"(exec "$0" "$@" 3<&0 4>&1 >/dev/null 2>&1)",
                              program,
                              "--headless",
                              "--remote-debugging-pipe",
                              "--disable-gpu",
                              "--disable-quic",
                              "--no-first-run",
                              "--disable-background-networking",
                              "--disable-component-update",
                              "--disable-sync",
                              "--host-resolver-rules=MAP * ~NOTFOUND",
                              "--window-size=1200,800",
                              "--user-data-dir=" + scratchName("profile")};
        // It does not start as root otherwise.
        if (geteuid() == 0)
            arguments << "--no-sandbox";
        process_.start("bash", arguments);
        const QJsonValue target = call("Target.createTarget", {{"url", "about:blank"}}).value("targetId");
        session_ = call("Target.attachToTarget", {{"targetId", target}, {"flatten", true}})
                       .value("sessionId")
                       .toString();
        for (const char* domain : {"Page.enable", "Network.enable", "Runtime.enable", "Log.enable"})
            call(domain);
    }
    Browser(const Browser&) = delete;
    Browser& operator=(const Browser&) = delete;
    ~Browser() {
        process_.closeWriteChannel();
        process_.waitForFinished(patience);
    }

    void open(const QString& file) {
        events_.clear();
        call("Page.navigate", {{"url", QUrl::fromLocalFile(file).toString()}});
        while (count("Page.loadEventFired") == 0)
            receive();
    }

    QJsonValue evaluate(const QString& script) {
        const QJsonObject answer =
            call("Runtime.evaluate", {{"expression", script}, {"returnByValue", true}});
        if (answer.contains("exceptionDetails"))
            throw std::runtime_error(QJsonDocument(answer).toJson().toStdString());
        return answer["result"]["value"];
    }

    QPoint middleOf(const QString& selector) {
        const QJsonValue box =
            evaluate("document.querySelector(`" + selector + "`).getBoundingClientRect().toJSON()");
        return QPointF(box["x"].toDouble() + box["width"].toDouble() / 2,
                       box["y"].toDouble() + box["height"].toDouble() / 2)
            .toPoint();
    }

    /// `type` is "mouseMoved", "mousePressed", "mouseReleased" or "mouseWheel".
    void mouse(const char* type, QPoint at, QJsonObject more = {}) {
        more.insert("type", type);
        more.insert("x", at.x());
        more.insert("y", at.y());
        call("Input.dispatchMouseEvent", more);
    }

    void drag(QPoint from, QPoint to) {
        const QJsonObject left{{"button", "left"}, {"clickCount", 1}};
        mouse("mousePressed", from, left);
        mouse("mouseMoved", to, left);
        mouse("mouseReleased", to, left);
    }

    void click(const QString& selector) { drag(middleOf(selector), middleOf(selector)); }
    void type(const QString& text) { call("Input.insertText", {{"text", text}}); }
    /// Of the events since the page was opened.
    qsizetype count(const QString& event) const { return events_.count(event); }

private:
    /// Only a guard against hanging.
    static constexpr int patience = 120'000;

    QJsonObject receive() {
        while (!unread_.contains('\0')) {
            if (!process_.waitForReadyRead(patience))
                throw std::runtime_error("the browser does not answer");
            unread_ += process_.readAllStandardOutput();
        }
        const qsizetype end = unread_.indexOf('\0');
        QJsonObject message = QJsonDocument::fromJson(unread_.left(end)).object();
        unread_.remove(0, end + 1);
        events_ << message.value("method").toString();
        return message;
    }

    QJsonObject call(const QString& method, const QJsonObject& parameters = {}) {
        QJsonObject request{{"id", ++calls_}, {"method", method}, {"params", parameters}};
        if (!session_.isEmpty())
            request.insert("sessionId", session_);
        process_.write(QJsonDocument(request).toJson(QJsonDocument::Compact) + '\0');
        QJsonObject message;
        while (message.value("id") != calls_)
            message = receive();
        if (message.contains("error"))
            throw std::runtime_error(QJsonDocument(message).toJson().toStdString());
        return message.value("result").toObject();
    }

    QProcess process_;
    QString session_;
    QByteArray unread_;
    QStringList events_;
    int calls_ = 0;
};

} // namespace opscope::testing
