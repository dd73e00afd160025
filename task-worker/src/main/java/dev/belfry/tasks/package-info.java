/** The task worker: gives credits, runs the attempts that it is granted, and ships their logs. */
@NullMarked
package dev.belfry.tasks;

import org.jspecify.annotations.NullMarked;
