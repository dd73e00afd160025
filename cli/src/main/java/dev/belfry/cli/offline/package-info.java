/** The commands that need no server. */
@NullMarked
package dev.belfry.cli.offline;

import org.jspecify.annotations.NullMarked;
