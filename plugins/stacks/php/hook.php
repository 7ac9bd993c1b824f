<?php
// PHP runs this file before every script. If the script is PHPUnit, it is asked for a log.
(static function () {
    $arguments = $_SERVER['argv'] ?? [''];
    if (!preg_match('/^phpunit(-[0-9.]+)?(\.phar)?$/', basename($arguments[0]))) {
        return;
    }
    // Only the outermost run counts: the tests may start runners of their own.
    putenv('SEQUANT_PHP_HOOK');
    unset($_SERVER['SEQUANT_PHP_HOOK'], $_ENV['SEQUANT_PHP_HOOK']);
    if (preg_grep('/^--log-teamcity/', $arguments)) {
        return;
    }
    $log = dirname(__DIR__) . '/reports/' . getmypid() . '.phpunit';
    $rest = preg_grep('/^--stop-on-/', array_slice($arguments, 1), PREG_GREP_INVERT);
    $_SERVER['argv'] = $GLOBALS['argv'] = array_merge([$arguments[0], '--log-teamcity', $log], $rest);
    $_SERVER['argc'] = $GLOBALS['argc'] = count($_SERVER['argv']);
})();
