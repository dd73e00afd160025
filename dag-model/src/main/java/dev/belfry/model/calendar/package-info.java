/** Holidays and business days. */
@NullMarked
package dev.belfry.model.calendar;

import org.jspecify.annotations.NullMarked;
