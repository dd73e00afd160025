/** A worker's side of handing out tasks. It has no clock and no I/O, so it can be simulated. */
@NullMarked
package dev.belfry.client.dispatch;

import org.jspecify.annotations.NullMarked;
