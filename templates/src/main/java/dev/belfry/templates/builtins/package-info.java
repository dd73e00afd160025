/** All that a template can call: operators, filters, tests, methods and functions. */
@NullMarked
package dev.belfry.templates.builtins;

import org.jspecify.annotations.NullMarked;
