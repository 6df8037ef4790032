#pragma once

#include "core/query/query_file.h"

#include <QScrollArea>

namespace opscope {

/// A bundled model with a query to go with it.
struct Sample {
    QString modelPath;
    QueryFile query;
};

/// By title.
std::vector<Sample> bundledSamples();

/// What the window shows while no model is open.
class WelcomePage : public QScrollArea {
    Q_OBJECT

public:
    WelcomePage();

signals:
    void commandChosen(const QString& id);
    void modelChosen(const QString& path);
    void sampleChosen(const opscope::Sample& sample);

protected:
    void showEvent(QShowEvent* event) override;

private:
    QWidget* makeSampleCard(const Sample& sample);

    QWidget* recent_;
};

} // namespace opscope
