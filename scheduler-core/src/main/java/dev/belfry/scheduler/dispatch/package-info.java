/**
 * A partition's side of handing out tasks: which goes next, and which workers are told of it. It
 * has no clock and no I/O.
 */
@NullMarked
package dev.belfry.scheduler.dispatch;

import org.jspecify.annotations.NullMarked;
