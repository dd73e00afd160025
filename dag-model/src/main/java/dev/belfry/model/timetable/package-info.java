/** The built-in timetables, and the whole schedule that they add up to. */
@NullMarked
package dev.belfry.model.timetable;

import org.jspecify.annotations.NullMarked;
