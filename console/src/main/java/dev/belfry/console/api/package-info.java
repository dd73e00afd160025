/** The HTTP API and its OpenAPI document. */
@NullMarked
package dev.belfry.console.api;

import org.jspecify.annotations.NullMarked;
