/** The SQLite file that the topics are folded into. It can be deleted at any time. */
@NullMarked
package dev.belfry.console.store;

import org.jspecify.annotations.NullMarked;
