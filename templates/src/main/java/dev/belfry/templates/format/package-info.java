/** Python's ways of writing and reading numbers, times and values by a format. */
@NullMarked
package dev.belfry.templates.format;

import org.jspecify.annotations.NullMarked;
