/** How a template's values stay text in a URL, in JSON and in HTML. */
@NullMarked
package dev.belfry.templates.web;

import org.jspecify.annotations.NullMarked;
