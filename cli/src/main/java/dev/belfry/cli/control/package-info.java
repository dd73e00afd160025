/** The commands that ask the scheduler to do something. */
@NullMarked
package dev.belfry.cli.control;

import org.jspecify.annotations.NullMarked;
