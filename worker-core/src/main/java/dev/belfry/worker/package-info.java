/** Runs one action, for a task, a callback or a listener. */
@NullMarked
package dev.belfry.worker;

import org.jspecify.annotations.NullMarked;
