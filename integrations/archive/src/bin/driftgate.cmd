@echo off
rem Runs Driftgate from the folder that this file was unpacked in.
setlocal DisableDelayedExpansion
rem Otherwise a java.exe in the current folder would win over the PATH.
set "NoDefaultCurrentDirectoryInExePath=1"
for %%F in ("%~dp0..") do set "DG_HOME=%%~fF"

set "DG_JAVA=java.exe"
if defined JAVA_HOME set "DG_JAVA=%JAVA_HOME:"=%\bin\java.exe"

rem Java 8 says "1.8", and so counts as 1.
set "DG_VERSION=0"
for /f tokens^=2^ delims^=.-+^" %%V in ('call "%DG_JAVA%" -fullversion 2^>^&1 ^| findstr /c:"full version"') do set "DG_VERSION=%%V"
if %DG_VERSION% GEQ 17 goto run
>&2 echo "%DG_JAVA%" is missing or too old; install Java 17 or later, or set JAVA_HOME to one.
exit /b 2

:run
rem Otherwise Snowflake's driver unpacks and loads a native library, only for its telemetry.
if not defined SNOWFLAKE_DISABLE_MINICORE set "SNOWFLAKE_DISABLE_MINICORE=true"

"%DG_JAVA%" -XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:InitialRAMPercentage=6 -Xmn32m ^
  -XX:MaxTenuringThreshold=0 -XX:-UsePerfData -Xlog:disable --enable-native-access=ALL-UNNAMED ^
  "-Ddriftgate.home=%DG_HOME%" "-Ddriftgate.drivers=%DG_HOME%\drivers" ^
  %JAVA_OPTS% -cp "%DG_HOME%\lib\*;%DG_HOME%\drivers\*" dev.driftgate.cli.Main %*
exit /b %ERRORLEVEL%
