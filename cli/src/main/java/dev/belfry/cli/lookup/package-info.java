/** The commands that read the topics. */
@NullMarked
package dev.belfry.cli.lookup;

import org.jspecify.annotations.NullMarked;
