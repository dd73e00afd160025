/** What people type, and how to tell them that it is wrong. */
@NullMarked
package dev.belfry.text;

import org.jspecify.annotations.NullMarked;
