/** From a DAG document to a DAG, or to all that is wrong with it. */
@NullMarked
package dev.belfry.model.document;

import org.jspecify.annotations.NullMarked;
