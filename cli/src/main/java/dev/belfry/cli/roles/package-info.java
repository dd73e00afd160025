/** The commands that run a part of Belfry, or all of it. */
@NullMarked
package dev.belfry.cli.roles;

import org.jspecify.annotations.NullMarked;
