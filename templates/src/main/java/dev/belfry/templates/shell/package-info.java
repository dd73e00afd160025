/** How a template's values stay text in a shell script, under any quoting. */
@NullMarked
package dev.belfry.templates.shell;

import org.jspecify.annotations.NullMarked;
