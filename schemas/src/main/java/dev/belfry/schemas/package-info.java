/** All that a client of Belfry's topics needs: their names, their serdes, and events as JSON. */
@NullMarked
package dev.belfry.schemas;

import org.jspecify.annotations.NullMarked;
