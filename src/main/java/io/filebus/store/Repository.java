package io.filebus.store;

import io.filebus.ledger.NotFoundException;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.inject.Stereotype;
import jakarta.transaction.Transactional;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * A bean that queries the store. Each call joins the current transaction or has its own, after which its entities are
 * detached. Even a read needs one: without it, Payara shares one entity manager between a task and the thread that
 * submitted it.
 */
@Stereotype
@ApplicationScoped
@Transactional(dontRollbackOn = NotFoundException.class)
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
public @interface Repository {}
