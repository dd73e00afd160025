/** The commands that prepare and examine a cluster which Belfry did not start. */
@NullMarked
package dev.belfry.cli.cluster;

import org.jspecify.annotations.NullMarked;
