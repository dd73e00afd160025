/**
 * The values of the template language, and what Python says of them: their truth, order and text.
 */
@NullMarked
package dev.belfry.templates.values;

import org.jspecify.annotations.NullMarked;
