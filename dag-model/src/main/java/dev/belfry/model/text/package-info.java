/** Reads what people type: YAML with positions, durations, dates and times. */
@NullMarked
package dev.belfry.model.text;

import org.jspecify.annotations.NullMarked;
