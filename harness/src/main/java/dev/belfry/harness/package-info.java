/** Runs the packaged product and real brokers as processes on loopback. */
@NullMarked
package dev.belfry.harness;

import org.jspecify.annotations.NullMarked;
