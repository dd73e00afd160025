/** Reads the days in a calendar file: CSV, iCalendar or a plain list. */
@NullMarked
package dev.belfry.model.dayfiles;

import org.jspecify.annotations.NullMarked;
