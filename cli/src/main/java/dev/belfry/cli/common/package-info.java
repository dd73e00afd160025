/** What every command shares: the terminal, the settings, the log and the forms of output. */
@NullMarked
package dev.belfry.cli.common;

import org.jspecify.annotations.NullMarked;
