package io.filebus.api;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** For OpenAPI: what a call answers with, where its return type does not tell. Several records are one object. */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
@interface Gives {
    Class<?>[] value();
}
