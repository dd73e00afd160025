/** The console: a read model of the topics, an HTTP API, and pages. */
@NullMarked
package dev.belfry.console;

import org.jspecify.annotations.NullMarked;
