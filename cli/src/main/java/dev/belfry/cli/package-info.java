/** The {@code belfry} command: its entry point, and what its subcommands share. */
@NullMarked
package dev.belfry.cli;

import org.jspecify.annotations.NullMarked;
