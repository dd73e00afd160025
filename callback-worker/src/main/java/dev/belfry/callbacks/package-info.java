/** The callback worker: delivers callbacks, feeds listeners, and sends the digest. */
@NullMarked
package dev.belfry.callbacks;

import org.jspecify.annotations.NullMarked;
