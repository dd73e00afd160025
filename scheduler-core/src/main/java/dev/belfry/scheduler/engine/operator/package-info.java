/** What people ask for: publications and commands, with their previews and their answers. */
@NullMarked
package dev.belfry.scheduler.engine.operator;

import org.jspecify.annotations.NullMarked;
