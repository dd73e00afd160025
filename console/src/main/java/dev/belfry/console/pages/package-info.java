/** The pages, and the geometry of their charts. */
@NullMarked
package dev.belfry.console.pages;

import org.jspecify.annotations.NullMarked;
