/** What a DAG's templates may read, and samples of it by which to check them before a run. */
@NullMarked
package dev.belfry.model.template;

import org.jspecify.annotations.NullMarked;
