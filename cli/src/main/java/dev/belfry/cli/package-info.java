/** The {@code belfry} command: its entry point, which knows every subcommand. */
@NullMarked
package dev.belfry.cli;

import org.jspecify.annotations.NullMarked;
