/** What the API and the pages show, as records, and the queries that find them. */
@NullMarked
package dev.belfry.console.query;

import org.jspecify.annotations.NullMarked;
