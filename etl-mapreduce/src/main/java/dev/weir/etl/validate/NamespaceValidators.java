package dev.weir.etl.validate;

import java.io.IOException;

/** Gives the plugins, the datasets and the configuration that a namespace's pipelines have. */
public interface NamespaceValidators {
    Validator of(String namespace) throws IOException;
}
