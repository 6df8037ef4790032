#pragma once

#include "ui/figures/page.h"

namespace opscope {

/// One file for a browser, which loads nothing. Its script is the same in every file: all that comes from a
/// model or a user is text in the document.
QByteArray htmlText(const Page& page);

} // namespace opscope
