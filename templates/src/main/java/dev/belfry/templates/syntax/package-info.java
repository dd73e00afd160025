/** Reads Jinja's syntax into a tree, in time and depth that are bounded by the text. */
@NullMarked
package dev.belfry.templates.syntax;

import org.jspecify.annotations.NullMarked;
