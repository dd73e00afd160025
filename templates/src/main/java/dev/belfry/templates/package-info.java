/** The templates in an action's strings. Each gives Jinja's answer, or is refused. */
@NullMarked
package dev.belfry.templates;

import org.jspecify.annotations.NullMarked;
