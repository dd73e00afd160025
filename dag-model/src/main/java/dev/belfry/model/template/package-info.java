/** The Jinja templates in an action's strings. */
@NullMarked
package dev.belfry.model.template;

import org.jspecify.annotations.NullMarked;
