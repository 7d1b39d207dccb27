package io.filebus.server;

import fish.payara.micro.boot.PayaraMicroBoot;
import fish.payara.micro.boot.PayaraMicroLauncher;
import java.net.URLClassLoader;

/** Payara Micro's own launcher, but for the class loader that it runs in. */
final class Micro extends PayaraMicroLauncher {
    /** Returns once the server has booted and tried to deploy. */
    static void boot(String... arguments) throws Exception {
        // Started on several threads, Payara's services deadlock in HK2 at about one start in thirty on a busy machine.
        System.setProperty("org.glassfish.startupThreadPolicy", "USE_NO_THREADS");
        registerLaunchedInstance((PayaraMicroBoot) new Micro().launch("create", arguments));
    }

    @Override
    protected Object launch(String method, String[] arguments, String mainClass, ClassLoader unpacked)
            throws Exception {
        return super.launch(method, arguments, mainClass, new IndexedLoader(((URLClassLoader) unpacked).getURLs()));
    }
}
